package dev.lakehouse.s3;

import org.junit.jupiter.api.Tag;

@Tag("interop")
class S3ProxyTest extends S3Contract {
    @Override
    protected int serverPort() {
        return S3Proxy.PORT;
    }
}
